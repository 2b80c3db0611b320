name: A fake agent
skills: { user: ~/.skills }
