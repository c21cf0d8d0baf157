"""Fixed user turns with expectations for each reply, and the live bots that they are played on."""
