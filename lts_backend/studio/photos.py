"""The artist's photos: the settings that go with them, and textures cut from them."""

from pathlib import Path

from .. import yamlfile
from ..datasets.names import ClassMap
from ..datasets.reading import read_dataset
from ..errors import LtsError
from ..files import write_new
from ..learn.experiment import for_learning, read_by_a_run
from ..progress import silent
from .draft import Draft

# What an experiment beside the grammar lends. Never its judge, which is someone's program.
_OF_ANY_PHOTOS = ("network", "steps", "backbone", "working_pixels", "guard", "lts", "metasim")
_OF_ITS_PHOTOS = ("task", "classes", "class_map", "labelled")


def lent_settings(grammar: str, photos: str) -> dict[str, yamlfile.Field]:
    if not (beside := Path(grammar).with_name("experiment.yaml")).is_file():
        return {}
    given = yamlfile.parse(yamlfile.read_text(beside), str(beside)).mapping()
    same = "real" in given and given["real"].path().resolve() == Path(photos).resolve()
    return {key: each for key, each in given.items() if key in _OF_ANY_PHOTOS + _OF_ITS_PHOTOS * same}


def use_photo_textures(draft: Draft, used: bool, photos: str, labelled: bool) -> None:
    from ..textures.dressing import dress, undress  # scipy is slow to import

    if not used:
        undress(draft.document, draft.grammar)
        return
    if not photos:
        raise LtsError("Choose a folder of photos first.")
    lent = lent_settings(draft.file, photos)
    class_map = ClassMap.load(lent["class_map"].path() if "class_map" in lent else None)
    real = read_by_a_run(for_learning(read_dataset(photos, class_map)))
    real = real if labelled else real.unlabelled()
    write_new(draft.folder, dress(draft.document, draft.grammar, real, class_map, silent))
