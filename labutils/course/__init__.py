"""What authors and instructors run. No lab imports it."""

# The order of a sum, and so its last digits, depends on the number of threads.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
# Whether a progress bar appears depends on the machine's speed, so none may reach a stored notebook.
NO_BARS = {"TQDM_DISABLE": "1"}


class Refusal(ValueError):
    """A command cannot do what was asked. The message names the cause and the way out; any other error is a bug."""
