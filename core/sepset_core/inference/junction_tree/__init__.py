"""The junction tree: how a query becomes a plan, and how a plan runs.

The tree is binary. Each leaf is one of the model's tables, and each inner node is a step, which multiplies the tables
of its two children and sums out the variables that occur nowhere else. The variables of those two tables are the step's
clique, and those of its result are its sepset. Only sepsets are ever stored. The collect pass runs the steps from the
leaves to the root, and gives the total weight; the distribute pass goes back, and gives every marginal.

    network     keeps the tables that a query needs, less what their `zeros` rule out
    ordering    finds elimination orders
    tree        builds a junction tree from an order, prices it and improves it
    search      decides how long to go on with those two, and slices a tree that does not fit
    planning    shares a query among one or more trees
    program     lays a tree out as instructions over one buffer
    machine     runs them
"""
