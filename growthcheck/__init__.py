"""Does the remainder of structural risk minimisation vanish, and at what rate?"""
