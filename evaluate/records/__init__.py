"""Measuring, checking and adding the records that riskzoo ships."""
