"""Problems, schedules and optimizers, and the race that steps them."""
