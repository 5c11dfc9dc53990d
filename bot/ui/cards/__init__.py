"""How games look: cards, which Discord calls Components V2 containers."""
