"""The largest input that is accepted. Each is well above what a class needs."""

MAX_STEPS = 200_000
MAX_RUNS = 64
MAX_SCENES = 200
MAX_LIST = 1000  # milestones, points of a drawn schedule, changes of a run
MAX_LEVELS = 100
MAX_PANES = 4  # of a presentation
MAX_TYPED_PARAMETERS = 64
MAX_TABLE_INPUTS = 1000
MAX_HIDDEN_LAYERS = 6
MAX_LAYER_WIDTH = 1024
MAX_NETWORK_PARAMETERS = 100_000
MAX_DEGREE = 20
MAX_CLASSES = 100
MAX_CELLS = 10_000_000  # rows × inputs, with the products that `degree` adds
MAX_GENERATED_ROWS = 100_000
MAX_RECORDED_VALUES = 32_000_000  # runs × records × parameters of a scene: 256 MB
MAX_CONSTANTS = 16
MAX_VARIED = 16  # settings of a scene that differ between students
MAX_NAME = 200  # characters of a title or a name
MAX_PROSE = 20_000  # characters of notes, a question or an answer
SIDES = 100, 10_000  # pixels of a picture or of the window
# A picture as a lesson holds it. With one in every scene, the lesson is still within the file's limit.
MAX_PICTURE_BYTES = 900_000
MAX_PICTURE_SIDE = 2048
# A picture as it is chosen, before it is scaled down. A JPEG can be decoded at a small part of its size.
MAX_PICTURE_FILE_BYTES = 100 * 2**20
MAX_PHOTO_PIXELS = 250_000_000
MAX_DRAWING_PIXELS = 50_000_000
MAX_FILE_BYTES = 256 * 2**20
# Rows for a fit that has to read them all at each step. A closed form takes `tables.MAX_ROWS`.
MAX_SUMMED_ROWS = 250_000
# Squares of the numbers in a lesson must stay far from overflow.
MAX_MAGNITUDE = 1e100
