"""The models: what turns a user's columns into sums, has `methods` solve them, and keeps the fit.

Dataset (data) → Sums → Problem (sums) → Fit (fits), which `estimators` hold and `storage` saves
"""
