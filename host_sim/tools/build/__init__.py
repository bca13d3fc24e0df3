"""From the firmware's source to files, an image or a bundle. It needs no board."""

from host_sim.tools.build.firmware import (
    LOADER as LOADER,
    MARK as MARK,
    Firmware as Firmware,
    Tree as Tree,
)
from host_sim.tools.build.trees import (
    Build as Build,
    compile_tree as compile_tree,
    is_ours as is_ours,
    make as make,
    module_names as module_names,
    write_tree as write_tree,
)
