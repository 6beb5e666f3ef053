"""An operator collects its inputs, and asks the backend for an edit or a job."""

from . import editing, files, scenery, working

CLASSES = (*files.CLASSES, *editing.CLASSES, *scenery.CLASSES, *working.CLASSES)
