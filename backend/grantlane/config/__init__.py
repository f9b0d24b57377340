"""The game folder, loaded into frozen typed objects."""
