"""scikit-learn's manners. A model holds settings, calls into `fits`, and keeps the fit."""
