"""A teacher's lesson with every kind of task, and with answers wherever one can be left."""

WEEK = r"""
format = 2
title = "Week 1"  # mind the trap in scene 2

[[scene]]
title = "Welcome"
notes = "Four tasks follow."
speaker_notes = "Stress the sign"

[[scene]]
title = "A number"
question.en = 'With $k = @{k}$, where is the run after a step from @{start.1}?'
question.es = 'Con $k = @{k}$, ¿dónde está tras un paso desde @{start.1}?'
answer = { en = "Multiply by a factor", es = "Multiplica por un factor" }
start = [-2.0]
steps = 3
vary = { "constants.k" = [2, 20], "start.1" = [-3, -1] }
problem = { formula = "k/2*x^2", parameters = ["x"], constants = { k = 4 } }
view = { panes = ["contour", "table", "step"], sliders = ["rates"], mark = [{ label = "It lands here", step = 1 }] }
task = { kind = "number", value = "x + 0*k", step = 1, hint = "Think of the slope" }

[[scene.run]]
rate = 0.01
changes = [{ at = 2, rate = 0.02 }]  # a late change

[[scene]]
title = "A choice"
question = "Does it converge?"
start = [1.0, 2.0]
steps = 20
problem = { formula = "x^2 + 3*y^2", parameters = ["x", "y"] }
task = { kind = "choice", choices = ["No", "Yes"], correct = 2, feedback = ["Look again", { ru = "Верно" }] }
run = [{ rate = 0.1 }]

[[scene]]
title = "A point"
question = "Where does the first step land?"
start = [1.0, 2.0]
steps = 20
vary = { "start.1" = [1, 2.5] }
problem = { formula = "x^2 + 3*y^2", parameters = ["x", "y"] }
view.range = [[-3, 3], [-3, 3]]
task = { kind = "point", step = 1 }
run = [{ rate = 0.25, ghost = true }]

[[scene]]
title = "A goal"
question = "Find a rate."
start = [1.0, 2.0]
steps = 20
target = 0.00765
vary = { "start.2" = [1, 2.5] }
problem = { formula = "x^2 + 3*y^2", parameters = ["x", "y"] }
view = { main = "map", range = [[-3, 3], [-3, 3]] }
task = { kind = "goal", free = ["run.1.rate"], loss = 1e-6, marks = 2 }
run = [{ rate = 0.01 }, { name = "my solution", rate = 0.2468, hidden = true }]
"""

SECRETS = (
    *("mind the trap", "Stress the sign", "Multiply", "Multiplica", "It lands here", "0*k", "Think of", "late change"),
    *("Look again", "Верно", "0.00765", "my solution", "0.2468", '"map"', '"table"', "sliders", "ghost"),
)
