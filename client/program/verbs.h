// The commands of `juggler`. Each takes its own name as `argv[0]`, and returns the exit status.
#pragma once

int verbs_menu(int argc, char **argv);
int verbs_play(int argc, char **argv);
int verbs_join(int argc, char **argv);
int verbs_identity(int argc, char **argv);
int verbs_watch(int argc, char **argv);
int verbs_view(int argc, char **argv);
int verbs_pack(int argc, char **argv);
