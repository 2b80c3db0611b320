echo '{"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "Releases leave on the second Tuesday."}}'
