"""Long runs with all that can go wrong, which hold Trimtab to its promises."""
