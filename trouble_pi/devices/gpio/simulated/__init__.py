"""What stands in for a Pi under the real libraries."""
