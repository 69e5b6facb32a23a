"""Everything that knows an earlier format: `querycrux upgrade`, for a project or a model folder alone.

Each change ends by replacing one file, and until then nothing that was stored is touched. So a kill loses nothing,
and the next run finishes the work.
"""

from querycrux.project.upgrade.models import upgrade_model
from querycrux.project.upgrade.projects import upgrade_project

__all__ = ["upgrade_model", "upgrade_project"]
