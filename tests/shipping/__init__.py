"""Generated source folders, each of whose hooks and servers must work once it is installed, or be refused."""
