"""Each command's result, as lines for a person."""

import shlex
from pathlib import Path
from typing import Any

Result = dict[str, Any]
_MOST_LISTED = 10
_COUNTS = {
    "empty_images": "images show no class, and count as background",
    "ignored_regions": "regions are neither trained on nor scored",
    "augmented_copies": "images are an exporter's further copies of a photo, and stay with it",
}


def init(result: Result) -> list[str]:
    lines = [f"Wrote {result['grammar']} and {result['experiment']}."]
    if result["photos"]:
        labels = f"{len(result['classes'])} classes" if result["classes"] else "no labels"
        kind = "label files" if result["labels_only"] else "photos"
        lines.append(f"Found {result['photos']} {kind} with {labels}. Images will be {_size(result['size'])}.")
        lines += [*_padding(result), *_textured(result)]
    else:
        lines.append("Before learning, set 'real' in the experiment to your folder of photos.")
    run = str(Path(result["experiment"]).with_name("run"))
    lines += map(_model, result["models"])
    if any(each["guessed_units"] for each in result["models"]):
        lines.append(
            "Where a size is wrong, change that model's 'units' in the grammar, or give it a 'size' in metres."
        )
    if any(each["class"] is None for each in result["models"]) or result["missing_classes"]:
        lines.append("To match a model or a label to a class, give --class-map a file with lines of 'name: class'.")
    return [*lines, *_missing(result), f"Next: {shlex.join(['lts', 'learn', result['experiment'], '--out', run])}"]


def check(result: Result) -> list[str]:
    lines = [
        f"The {result['kind']} is valid: {result['rules']} rules, {result['learnable']} of {result['parameters']} "
        f"distributions learnable, about {result['nodes_per_scene']:.0f} nodes a scene.",
        f"Classes: {', '.join(result['classes']) or 'none'}",
        *(f"'{entry}' never found room in the trial scenes." for entry in result["never_placed"]),
        *(
            f"{path} has Python drivers, which never run: their values stay as saved."
            for path in result["blocked_drivers"]
        ),
    ]
    if result["kind"] == "experiment":
        lines.append(f"Real data: {result['photos']} {'labelled' if result['labelled'] else 'unlabelled'} photos.")
        lines += [f"Learning will run {result['judge']}."] if result["judge"] else []
        lines += [*_missing(result), *_left_out(result)]
    return lines


def preview(result: Result) -> list[str]:
    return [f"Wrote {result['scenes']} scenes to {result['out']}."]


def learn(result: Result) -> list[str]:
    titles = {"prior": "prior grammar", "learned": "learned grammar", "real": "real photos alone"}
    cost = result["cost"]
    return [
        result["verdict"],
        *(f"  {titles[arm]:<18} {_score(score)}" for arm, score in result["scores"].items()),
        *(f"  judge on {name}: {score:g}" for name, score in result["judged"].items()),
        *_missing(result),
        *_padding(result),
        *_advice(result.get("advice", {})),
        f"Took {cost['seconds']:.0f} s and {cost['renders']:,} renders with {cost['renderer']}.",
        f"Learned grammar: {result['learned']}",
        f"Report: {result['report']}",
    ]


def demo(result: Result) -> list[str]:
    notice = "The demo uses no real photos: its target was rendered from a hidden street grammar."
    return [notice, *learn(result), f"Dataset: {result['dataset']}"]


def generate(result: Result) -> list[str]:
    return [
        f"{result['out']} holds {result['images']:,} images of {_size(result['size'])}, as {result['format']}.",
        f"Rendered {result['rendered']:,} in {result['seconds']:.0f} s with {result['renderer']}.",
        *([f"It also holds {result['real_photos']:,} of your real photos."] if result["real_photos"] else []),
        *_textured(result),
        *_splits(result),
        *(f"The grammar never makes '{name}'." for name in result["missing_classes"]),
    ]


def evaluate(result: Result) -> list[str]:
    return [
        f"{result['metric']} {_score(result)} on {result['test_images']:,} images, "
        f"after training on {result['train_images']:,}",
        *(
            f"  {name:<18} {100 * iou:5.1f}{'  never trained on' if name in result['untrained_classes'] else ''}"
            for name, iou in result["per_class"].items()
        ),
        *(f"{key.capitalize()}: {result[key]}" for key in ("model", "predictions") if result[key]),
    ]


def pack(result: Result) -> list[str]:
    judge = f"Its judge is {result['judge']}. Copy whatever that needs yourself."
    packed = f"Packed {result['file']} with {result['files']:,} files, of {result['bytes'] / 1e6:,.1f} MB."
    return [packed, *[judge] * bool(result["judge"])]


def reproduce(result: Result) -> list[str]:
    return [result["table"], f"The table and plots are in {result['out']}."]


def inspect(result: Result) -> list[str]:
    objects = f", {result['objects']:,} objects" if result["objects"] else ""
    return [
        f"Format: {result['format']}. {result['images']:,} images{objects}, {len(result['classes'])} classes.",
        *(["These are labels alone, with no photos."] if result["labels_only"] else []),
        f"Sizes: {', '.join(list(result['sizes'])[:_MOST_LISTED]) or 'not stated'}",
        *_splits(result),
        *(f"{result[key]:,} {text}." for key, text in _COUNTS.items() if result[key]),
        *(
            f"  {name:<18} in {each['images']:,} images" + (f", {each['objects']:,} objects" if objects else "")
            for name, each in result["per_class"].items()
        ),
        *_left_out(result),
    ]


def doctor(result: Result) -> list[str]:
    return [f"{'ok' if each['ok'] else 'FAILED':<7}{each['name']:<11}{each['detail']}" for each in result["checks"]]


def _score(scored: Result) -> str:
    ends = scored["interval"]
    return f"{100 * scored['score']:.1f}" + (f" (95%: {100 * ends[0]:.1f} to {100 * ends[1]:.1f})" if ends else "")


def _padding(result: Result) -> list[str]:
    if not result["box_padding"]:
        return []
    gap = f"Your boxes leave {result['box_padding']:.1%} of the image's width round each object."
    return [f"{gap} 'lts generate --loose-boxes' does the same."]


def _advice(advice: Result) -> list[str]:
    lists = {
        "Classes that still fail": ("failing_classes", "class"),
        "Pressed against a limit": ("pressed_parameters", "name"),
    }
    lines = [
        f"{title}: {', '.join(row[name] for row in advice[key])}"
        for title, (key, name) in lists.items()
        if advice.get(key)
    ]
    if (mixing := advice.get("mixing")) and mixing["outcome"] == "helps":
        lines.append(
            f"Adding renders to your photos helps, with {mixing['real_share']:.0%} of training from the photos."
        )
    return lines


def _textured(result: Result) -> list[str]:
    count = result["textured_from"]
    return [f"Renders hold pieces of {count:,} of your photos. Share them only as you would those."] if count else []


def _model(model: Result) -> str:
    scale, unit = (1, "m") if max(model["size"]) >= 1 else (1000, "mm")
    size = " x ".join(f"{side * scale:.3g}" for side in model["size"])
    guess = f", taking the file's units for {model['guessed_units']}" if model["guessed_units"] else ""
    return f"  {Path(model['file']).name}: {model['class'] or 'of no class'}, {size} {unit}{guess}"


def _splits(result: Result) -> list[str]:
    counts = ", ".join(f"{count:,} {split}" for split, count in result["splits"].items())
    return [f"Splits: {counts}"] if counts else []


def _size(size: list[int]) -> str:
    return f"{size[0]}x{size[1]}"


def _missing(result: Result) -> list[str]:
    names = ", ".join(result["missing_classes"])
    return [f"The grammar never makes these real classes, so they give no reward: {names}"] if names else []


def _left_out(result: Result) -> list[str]:
    lines = [f"Left out {name}: {reason}." for name, reason in result["left_out"].items()]
    return lines if len(lines) <= _MOST_LISTED else [*lines[:_MOST_LISTED], f"And {len(lines) - _MOST_LISTED:,} more."]
