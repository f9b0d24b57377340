"""The economy: shop, named rewards, hatching and breeding, dismantling, and payments."""
