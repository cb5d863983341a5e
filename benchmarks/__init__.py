"""Commands that measure speed and quality on real data. They are not tests."""
