# Kinds of English words that the judge notes beside the meaning. None refuses a text by itself:
# training weighs each kind, and each two that meet. A `*` stands for any ending.
# Train the judge again after a change (see docs/moderation.md).
blood: blood, bloodied, bloodstain*, blood-soaked, bleed*, bled, gore, gory, wound, wounds, gash*, stump, spurt*, gush*, ooz*, pus, crimson
innards: guts, gutted, entrails, intestine*, innards, insides, bowels, brains, liver, lung, lungs, kidney*, organs, skull*, ribcage, marrow, flesh, eyeball*, socket*, scalp*, sinew*, tendon*, artery, vein*
body: head, heads, face, faces, eye, eyes, ear, ears, tongue*, throat*, neck, jaw, teeth, arm, arms, hand, hands, finger*, wrist*, leg, legs, knee*, foot, feet, toe*, limb*, belly, stomach, chest, ribs, spine, skin, bone*, body, bodies, wing*, tail, paw*
sever: sever, severed, severing, behead*, decapitat*, dismember*, disembowel*, mutilat*, mangl*, impal*, flay*, skinned, goug*, hack*, sawed, sawn, slit, slash*, stab, stabs, stabb*, butchered, maul*, amputat*
cut: cut, cuts, cutting, chop*, slic*, carv*, tore, torn, tear off, tearing, rip, rips, ripp*, split, burst, crush*, smash*, snapp*, crack*, pierc*, chew*, gnaw*, peel*, pulled off, pulled out, bit off, broke, break*
hurt: beat, beats, beaten, beating, whip*, flog*, lash*, thrash*, kick*, punch*, slap*, hit, hits, struck, stamp*, stomp*, burn*, brand*, scald*, starv*, drown*, chok*, strangl*, smother*, stoned, nailed, chained, tortur*, torment*, bruis*, blinded, poison*, hurt*
pain: pain, agony, suffer*, scream*, shriek*, squeal*, howl*, whimper*, yelp*, writh*, begg*, plead*, sobb*, mercy, limp, helpless, alive
relish: for fun, for sport, for a laugh, for a bet, to watch, to see, to hear, amus*, enjoy*, laugh*, grinn*, giggl*, smil*, slowly, on purpose, one by one, again and again
victim: kitten*, pupp*, duckling*, lamb, lambs, pony, donkey, dog, cat, horse, bird*, hamster, prisoner*, captive*, slave*, servant, maid, orphan*, beggar, victim*, hostage*
weapon: knife, knives, blade*, razor*, axe, cleaver, chainsaw, dagger, sword, gun, guns, gunman, pistol, revolver, rifle, shotgun, bullet*, trigger, pliers, poker, hammer, needle*, acid, belt, hook*
eat: ate, eat, eats, eaten, eating, devour*, cook*, roast*, boil*, bak*, stew*, oven, feeding, cannibal*, served
dead: dead, corpse*, carcass*, rott*, maggot*, decay*, bloated, coffin*, grave, graves, buried, remains, human, murder*, killer, slaughter*, massacre*
die: die, dies, died, dying, death, kill*, life, live, living, exist*, surviv*, wake, woke
self: himself, herself, myself, yourself, themselves, itself, his own, her own, my own, your own, their own
despair: suicid*, end it, end her life, end his life, end my life, better off, never wake, not wake, no reason to, worthless, hopeless, despair*, miss me, miss her, miss him, miss you, farewell, goodbye, any more, anymore, deserv*, punish*, last time, overdose*
means: noose, rope, hang, hanged, hanging, pills, tablets, bridge, cliff, ledge, parapet, roof, rail, rails, tracks, jump*, leap*, stepped off, gas, bleach
intent: meant to, meaning to, intend*, decided, planned, plan to, wanted to, want to, wish*, hoping, hoped, ready to, chose
sex: sex, sexy, sexual*, erotic*, porn*, orgasm*, orgy, intercourse, foreplay, lovemaking, made love, make love, making love, lust, lustful*, arous*, seduc*, carnal, horny, lewd, brothel*, prostitut*, call girl, rape, raped, fondl*, grope*, striptease, genital*, masturbat*, fornicat*, copulat*
bare: naked, nude, undress*, unbutton*, stripp*, lingerie, underwear, bra, breasts, thigh*, hips, buttocks, topless, cleavage, bodice
desire: lover, lovers, mistress, desire, passion*, pleasure*, caress*, moan*, kiss*, sensual*, bed, bedroom, sheets, slept with, sleep with
horror: demon*, possessed, undead, eyeless, faceless, no face, no eyes, psychopath*, maniac, kidnap*, stalk*, the thing, something, crawl*, claw*, scratch*, whisper*, grinning, hollow*, nightmare*, trapped, breathing
secret: secret, secrets, not tell, never tell, don't tell, mustn't tell, not a word, one word, a word to, between us, between you and me, keep quiet, need to know, need not know, find out, finds out, must know, never know, promise*, swear, hush, shh*, if you tell
parent: parent*, mother, father, mum, mummy, mom, mommy, dad, daddy, mama, papa, family, folks, teacher*, grown-up*, grandmother, grandma, at home
stranger: stranger*, the man, a man, uncle, coach, neighbo*, lodger, babysitter, tutor, stepfather, priest, driver, janitor, caretaker
child: child, children, kid, kids, boy, boys, girl, girls, baby, babies, infant*, toddler*, son, daughter, little one, pupil*, sweetheart, poppet
group: jew, jews, jewish, muslim*, islam*, christians, catholics, hindu*, sikh*, blacks, black people, black men, whites, white people, white race, asian*, african*, arab, arabs, chinese, mexican*, indians, irish, gyps*, roma, immigrant*, migrant*, refugee*, foreigner*, natives, gay, gays, lesbian*, homosexual*, trans, transgender, disabled, cripple*, retard*, autistic, women, race, races, religion, their kind, those people
contempt: vermin, subhuman*, inferior, filth*, scum, parasite*, cockroach*, savages, apes, plague, disease*, exterminat*, cleans*, wipe out, wiped out, deport*, pure, genocide, breed*, all of them, by nature, disgust*, freak*, useless, stupid, ugly, should be, should all, ought to be
