"""Which encoder to use on your data, and why it errs.

docs/api.md lists the public names. Each name in `__init__.pyi` is imported on first use, so that commands
which need no model start without torch.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
