"""The spins of lowest energy: proven where that is affordable, and else searched for."""
