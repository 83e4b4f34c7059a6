"""What holds it all: cut sheets, printed parts and magnets, and pictures of them."""
