"""With no claim, name the rate: the model of a curve weighs the formulas that theorems have."""
