"""What the exports of analysis programs have in common: tables of many recordings, whose videos come apart."""
