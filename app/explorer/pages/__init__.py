"""A module for each part of the explorer. Each function takes the view and the visit, and gives a whole page."""
