"""What a presentation needs in a lecture hall: screens, a console, a clicker, a pen and a display that stays on."""
