"""What a name is: the votes that texts cast, how they settle, and look-up."""
