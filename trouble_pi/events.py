"""What happens at the board, as hooks and the live feed are told of it. See docs/extending.md."""

from .game.events import Bumped as Bumped
from .game.events import Event as Event
from .game.events import Left as Left
from .game.events import Lifted as Lifted
from .game.events import Mended as Mended
from .game.events import Mistake as Mistake
from .game.events import Moved as Moved
from .game.events import Offered as Offered
from .game.events import Placed as Placed
from .game.events import Popped as Popped
from .game.events import Pressed as Pressed
from .game.events import Started as Started
from .game.events import Turn as Turn
from .game.events import Withdrawn as Withdrawn
from .game.events import Won as Won
