"""What happens around every request, whichever resource it is for."""
