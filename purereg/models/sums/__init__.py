"""XᵀX and Xᵀy for rows that stream, merge and split, and the problems posed on them."""
