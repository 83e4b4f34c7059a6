"""The circuits: their parts, placement, schematic and power budget."""
