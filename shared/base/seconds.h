// The system's clocks. They are for the edge of a program: code that decides is given the time.
#pragma once

double seconds_steady(void); // From an arbitrary start. It never goes back.
double seconds_since_1970(void);
double seconds_of_thread(void); // The processor time that the calling thread has used.
