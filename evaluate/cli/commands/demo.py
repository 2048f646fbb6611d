"""`riskzoo demo`."""

from typer import Typer

from .. import options

app = Typer()

_DEMO_ENCODERS = ("dinov2_vits14", "sup_rn18_a1", "init_rn18")


_DEMO_IMAGE_SIZE = 56


@app.command()
def demo(as_json: options.Json = False) -> None:
    """Decompose three encoders' errors on scikit-learn's handwritten digits."""
    from sklearn.datasets import load_digits

    from .... import evaluate
    from ..decompositions import show

    digits = load_digits()
    pairs = list(zip(digits.images / 16, digits.target, strict=True))
    show([*evaluate.decompose(_DEMO_ENCODERS, pairs, image_size=_DEMO_IMAGE_SIZE).values()], as_json)
