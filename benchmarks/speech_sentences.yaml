# Sentences that are hard to read aloud, by kind. `[written|said]` marks where the two differ.
# The readings are model-labelled.
years:
  - The bridge fell in [1742|seventeen forty-two] and was never built again.
  - By [1905|nineteen oh five] the mine had closed.
  - Her grandmother was born in the winter of [1899|eighteen ninety-nine].
  - The war of [1914–1918|nineteen fourteen to nineteen eighteen] emptied the village.
  - Nobody danced like that in the [1920s|nineteen twenties].
  - The coin was struck in [44 BC|forty-four B C], far from Rome.
  - On [March 3, 1861|March third eighteen sixty-one], the letter came at last.
  - It was [1066|ten sixty-six], and the ships were already at sea.
  - The colony ship left in [2154|twenty-one fifty-four] with nobody awake.
  - He sailed on the [21st|twenty-first] of June, [1800|eighteen hundred].
money:
  - The ticket cost [$4.50|four dollars fifty], and she had less.
  - He owed the baker [£12|twelve pounds] and an apology.
  - They sold the farm for [$2 million|two million dollars].
  - A cup of soup was [€3.20|three euros twenty] at the station.
  - She found a [$5|five dollar] bill under the mat.
  - The stamp was worth only [$0.75|seventy-five cents].
  - The reward rose to [£1,500|one thousand five hundred pounds] by morning.
  - '"I will give you [$1|one dollar] for it," said the boy.'
  - The painting fetched [$3.5 million|three point five million dollars] that night.
  - Each apple cost [50¢|fifty cents] in those days.
times:
  - The train left at [9:05|nine oh five] without him.
  - At [10:00|ten o'clock] the bell began to ring.
  - She woke at [6:30 a.m.|six thirty A M] and fed the hens.
  - The shop shuts at [5 pm|five P M] on market days.
  - It was [11:59|eleven fifty-nine], and nobody breathed.
  - Meet me at [7:00 p.m.|seven P M] by the old well.
  - The guard changes at [12:00|twelve o'clock] and again at [4:15|four fifteen].
  - The log ends at [23:40|twenty-three forty] with a single word.
  - Lessons ran from [8:00|eight o'clock] until [3:00|three o'clock].
  - By [2:07|two oh seven] the fire was out.
numbers:
  - The army had [12,000|twelve thousand] horses and no hay.
  - Add [1/2|one half] of the flour and stir.
  - The plank was [3½|three and a half] feet long.
  - Only [15%|fifteen percent] of the seeds came up.
  - The night fell to [-8°C|minus eight degrees Celsius] on the ridge.
  - They walked [26 km|twenty-six kilometers] before dark.
  - She finished [2nd|second] in a field of [48|forty-eight].
  - The journey takes [3-4|three to four] days by mule.
  - The giant stood [9 ft|nine feet] tall and weighed [600 lbs|six hundred pounds].
  - He lived at [No. 7|number seven], behind the church.
numerals:
  - Henry [VIII|the Eighth] never visited the castle.
  - Queen Elizabeth [I|the First] kept the ring.
  - Turn to Chapter [IV|four] and read aloud.
  - He had flown in World War [II|two].
  - Louis [XIV|the Fourteenth] owned a thousand mirrors.
  - The ghost appears in Act [III|three], Scene [II|two].
  - Pope Leo [X|the Tenth] had a white elephant.
  - It was George [III's|the Third's] favorite clock.
  - Volume [XII|twelve] was missing from the shelf.
  - Then Tom and I found Part [IX|nine] of the map.
titles:
  - "[Mr.|Mister] Badger knocked twice and waited."
  - "[Lt.|Lieutenant] Brown saluted [Sgt.|Sergeant] Hill."
  - "[Mrs.|Missus] Green sent for [Dr.|Doctor] White at once."
  - They met outside [St.|Saint] Mary's on Baker [St.|Street] at noon.
  - "[Capt.|Captain] Morgan and [Col.|Colonel] Reed disagreed."
  - "[Prof.|Professor] Adams climbed [Mt.|Mount] Washington alone."
  - The [Rev.|Reverend] John Smith [Jr.|Junior] read the names.
  - "[Gen.|General] Grant wrote to [Gov.|Governor] Wood."
  - Bring rope, candles, [etc.|et cetera], and come quickly.
  - It was the cat [vs.|versus] the whole kitchen.
capitals:
  - '"GIVE IT BACK TO US," roared the troll.'
  - The sign said KEEP OUT OF IT.
  - '"WHO ATE MY PIE?" asked the king.'
  - I told you it was IT that moved.
  - '"I AM NOT A TOY," said the robot.'
  - The note read, "MEET US AT THE OLD MILL."
  - She had worked for the [FBI|F B I] and the [BBC|B B C].
  - '"NO, NO, NO! PUT IT DOWN!"'
  - THE END OF THE ROAD was painted on the gate.
  - '"LET US IN," they shouted, "OR ELSE."'
interjections:
  - '"[Shh|Shush], the baby is asleep."'
  - '"[W-what|What] was that noise?"'
  - '"[Nooooo|No], not the red one!"'
  - '"[I-I|I] did not mean to break it."'
  - '"[Hmmm|Hmm], that is a strange key."'
  - '"[P-p-please|Please] let me go home."'
  - '"It is [sooo|so] cold in here."'
  - '"[Th-that|That] is not my shadow."'
  - '"[Heeelp|Help], the boat is sinking!"'
  - '"[B-but|But] you promised to stay."'
pauses:
  - Wait... I think the door is open.
  - The dog—an old one—barked at the moon.
  - She looked up…and up…and up.
  - It was gone--all of it--before dawn.
  - '"If only...if only we had listened."'
  - He opened the box (it was not locked) and stared.
  - "Pack these:\n- bread\n- cheese\n- a warm coat"
  - "The Last Voyage\n\nThe ship left on a Monday."
  - One thing remained – the key.
  - '"But I never—" "Enough," said the judge.'
mixed:
  - "[Dr.|Doctor] Lee paid [$20|twenty dollars] for it in [1987|nineteen eighty-seven]."
  - At [8:00|eight o'clock] on May [5|fifth], Charles [II|the Second] came ashore.
  - '"[S-stop|Stop]... that is MY [£50|fifty pounds]!"'
  - Smith [&|and] Sons opened on [5th|Fifth] [Ave.|Avenue] in [1931|nineteen thirty-one].
  - The car did [90 mph|ninety miles per hour]—far too fast for [Mr.|Mister] Gray.
  - Room [#12|number twelve] had been empty since [1978|nineteen seventy-eight].
  - Between [1848|eighteen forty-eight] and [1855|eighteen fifty-five], some [300,000|three hundred thousand] people came.
  - "[Cpl.|Corporal] Jones woke at [4:00 a.m.|four A M] on [Dec. 24|December twenty-fourth]."
  - It weighed [2.5 kg|two point five kilograms] and cost [$9.99|nine dollars ninety-nine].
  - '"IT IS [12:01|twelve oh one]," said [Ms.|Miz] Park, "and you are late."'
