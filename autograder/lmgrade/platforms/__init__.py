"""How each learning platform names the files in its download, and lays out its sheet of marks."""

from lmgrade.platforms.base import Platform
from lmgrade.platforms.blackboard import Blackboard
from lmgrade.platforms.brightspace import Brightspace
from lmgrade.platforms.canvas import Canvas
from lmgrade.platforms.moodle import Moodle

# Canvas's file names are the least distinctive, so it is tried last.
PLATFORMS: dict[str, Platform] = {
    platform.name: platform for platform in (Moodle(), Blackboard(), Brightspace(), Canvas())
}
