"""Label files: tables that give each image its class, and perhaps its split and environment."""
