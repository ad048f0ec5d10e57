__version__ = "0"  # a wheel has its own
