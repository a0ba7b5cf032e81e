"""The gate that all text passes before it airs."""
