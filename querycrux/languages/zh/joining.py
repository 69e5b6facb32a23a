"""What stands between two wanted products."""

import re

CONJUNCTION = re.compile("[和跟、&+]|还有|还要|还想|再[来要买加]|另外|以及|顺便")
