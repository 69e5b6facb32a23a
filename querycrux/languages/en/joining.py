"""What stands between two wanted products."""

import re

CONJUNCTION = re.compile(r"\b(?:and|plus|also|then|as well as)\b|[&+]", re.IGNORECASE)
