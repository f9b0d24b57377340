"""The public path of `migrate`."""
