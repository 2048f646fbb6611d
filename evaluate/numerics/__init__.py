"""Array checks, column scaling, spectra, devices and the training loop."""
