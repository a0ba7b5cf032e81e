"""English phrases that language models reach for in every story.

A writer is sent back to a phrase's first word, so each begins where the choice is made:
`barely above a whisper`, not `above a whisper`.
"""

from itertools import product

# One to a line. `a/b` is a choice of words, and `_` is a space within a choice.
_PATTERNS = """
barely/just above a whisper
barely audible/a_whisper/more_than_a_whisper
voice/voices barely/trembling/trembled/shaking/dripping/laced/tinged/filled/thick_with
his/her voice/tone/gaze
voice low_and/firm_but/soft_but/steady_but
eyes widened/widen/widening/wide_with/went_wide/grew_wide
eye/eyes narrowed/narrow/narrowing/locked/locking/scanned/scanning/flickered/darting
eyes welled/welling/filled_with
eyes sparkled/sparkle/sparkling/gleamed/gleam/gleaming/twinkled/twinkle/twinkling
eyes lit/light_up/lighting/lighted/glinted/glinting/shining_with/shone_with/never_leaving
twinkle/glint/gleam/sparkle in his/her/their eye/eyes
mischievous glint/grin/smile
mind/minds/thoughts raced/racing/races/reeled/reeling/reels/whirled/whirling
heart/hearts raced/racing/was_racing/was_pounding/races/pounded/pounding/pounds/hammered/hammering
heart/hearts swelled/swelling/swells/sank/sinking/skipped/skipping/heavy_with
took/takes/taking/take a deep breath
let/letting out a breath/sigh
breathed/breathing a sigh of relief
breath caught/hitched/catching
couldn't/can't/could_not/cannot help but
couldn't/can't/could_not shake the/off_the
a sense/surge/wave/mix/mixture/pang/flicker/glimmer/twinge of
a growing/renewed/deep/strange/newfound sense of
a hint/rush of
shiver/shivers/chill/chills down/ran/run/running
sent/sending/sends a_shiver/shivers/a_chill/chills
brow/brows furrowed/furrowing/furrows
furrowed/furrowing/furrows his/her/their brow/brows
furrowed brow/brows
smile/grin spread/spreading/spreads/played/playing/crept/creeping/tugged/tugging
face/faces lit/lighting/lights up
face/expression/gaze/eyes softened/softening/softens
expression turned/turning/unreadable
etched on/with/across
washed/washing/wash over him/her/them
hung/hanging/hangs heavy/heavily/in_the_air
air was/grew thick/heavy with
casting/cast a warm/golden/soft glow/light
casting long/eerie shadows
dipped/dipping below the horizon
exchanged/exchanging a_glance/a_look/glances/a_knowing/a_worried/a_nervous
a knowing smile/look/glance
nodded/nodding in agreement/understanding
steeled/steeling himself/herself/themselves
swallowed/swallowing hard
little did he/she/they know
unbeknownst to
a testament to
a tapestry/symphony/kaleidoscope of
newfound
palpable
the weight of the_world/his_words/her_words/the_situation
felt/seemed like an eternity
time seemed to stand_still/slow/stop
whatever/the challenges lay_ahead/that_lay_ahead
whatever lay/came ahead/next
only/just the beginning
would never be the same
one thing was certain/clear/for_sure
from that day on/forward
"""


def _spelt_out(pattern: str) -> list[str]:
    choices = product(*(word.split("/") for word in pattern.split()))
    return [" ".join(words).replace("_", " ") for words in choices]


STOCK_PHRASES = tuple(
    phrase for pattern in _PATTERNS.strip().splitlines() for phrase in _spelt_out(pattern)
)
