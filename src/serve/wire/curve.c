#include "serve/wire/curve.h"

#include "base/memory.h"
#include "keep/store/disk.h"

#include <stdio.h>
#include <strings.h>
#include <unistd.h>
#include <zmq.h>

#define SECRET_MARK "secret:"
#define BLANKS " \t\r\n"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
enum { KEY_BYTES = 32, FILE_BYTES_MAX = 1 << 20 };

static status write_key(const char *path, const char *mark, const curve_key *key, error *err)
{
    char line[sizeof SECRET_MARK + KEY_TEXT_SIZE + 1];
    snprintf(line, sizeof line, "%s%s\n", mark, key->text);
    return disk_replace_bytes(path, span_of(line), err);
}

status curve_generate(const char *name, curve_key *public_key, error *err)
{
    curve_key secret_key;
    if (zmq_curve_keypair(public_key->text, secret_key.text) != 0)
        return fail(err, ERR_USAGE, "this libzmq was built without CURVE");
    char *secret_path = memory_printf("%s.key", name), *public_path = memory_printf("%s.pub", name);
    const char *taken = access(secret_path, F_OK) == 0   ? secret_path
                        : access(public_path, F_OK) == 0 ? public_path
                                                         : NULL;
    status st = taken ? fail(err, ERR_IO, "%s is already there; a key is never replaced", taken)
                      : write_key(secret_path, SECRET_MARK, &secret_key, err);
    if (st == OK)
        st = write_key(public_path, "", public_key, err);
    free(secret_path);
    free(public_path);
    return st;
}

/* Fills `contents`, and points *text into it. */
static status read_text(const char *path, buffer *contents, char **text, error *err)
{
    int fd;
    uint64_t size;
    TRY(disk_open(path, &fd, &size, err));
    status st = size <= FILE_BYTES_MAX
                    ? disk_read(fd, path, buffer_extend(contents, size), size, 0, err)
                    : fail(err, ERR_TOO_LARGE, "%s is not a file of at most %d bytes", path, FILE_BYTES_MAX);
    close(fd);
    TRY(st);
    if (strlen(contents->data) != size)
        return fail(err, ERR_INVALID, "%s is not plain text; save it as UTF-8", path);
    *text = contents->data + (strncmp(contents->data, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0);
    return OK;
}

static bool parse_key(const char *word, curve_key *out)
{
    uint8_t bytes[KEY_BYTES];
    if (strlen(word) != KEY_TEXT_SIZE)
        return false;
    memcpy(out->text, word, sizeof out->text);
    for (const char *c = word; *c; c++)
        if (*c < '!' || *c > '}') /* libzmq 4.3 looks characters up in a table without a full check. */
            return false;
    return zmq_z85_decode(bytes, word) != NULL;
}

static status read_key(const char *path, const char *mark, const char *wanted, curve_key *out, error *err)
{
    buffer contents = {0};
    char *rest = NULL;
    status st = read_text(path, &contents, &rest, err);
    const char *word = st == OK ? strtok_r(rest, BLANKS, &rest) : NULL;
    if (st == OK && !(word && strncmp(word, mark, strlen(mark)) == 0 && parse_key(word + strlen(mark), out)))
        st = fail(err, ERR_INVALID, "%s is not %s file from `sensewire keygen`", path, wanted);
    buffer_free(&contents);
    return st;
}

status curve_read_pair(const char *path, key_pair *out, error *err)
{
    TRY(read_key(path, SECRET_MARK, "a secret .key", &out->secret_key, err));
    if (zmq_curve_public(out->public_key.text, out->secret_key.text) != 0)
        return fail(err, ERR_USAGE, "this libzmq was built without CURVE");
    return OK;
}

status curve_read_public(const char *path, curve_key *out, error *err)
{
    return read_key(path, "", "a public .pub", out, err);
}

const char *right_name(unsigned right)
{
    return right == RIGHT_SEND   ? "send"
           : right == RIGHT_WORK ? "work"
           : right == RIGHT_EDIT ? "edit"
                                 : "subscribe";
}

static unsigned right_named(const char *word)
{
    for (unsigned right = 1; right < RIGHTS_ALL; right *= 2)
        if (strcasecmp(word, right_name(right)) == 0)
            return right;
    return 0;
}

/* A key may hold '#', but never first. The line is not quoted, since it may be a secret put there in error.
 */
static status take_line(char *line, const curve_key *key, unsigned *rights, error *err)
{
    const char *word = strtok_r(line, BLANKS, &line);
    curve_key listed;
    if (!word || word[0] == '#')
        return OK;
    if (!parse_key(word, &listed))
        return fail(err, ERR_INVALID, "the line must start with a public key, as in a .pub file");
    unsigned granted = 0;
    while ((word = strtok_r(NULL, BLANKS ",", &line)) && word[0] != '#') {
        if (!right_named(word))
            return fail(err, ERR_INVALID,
                        "\"%.20s\" is no right; the rights are send, work, subscribe and edit", word);
        granted |= right_named(word);
    }
    if (key && strcmp(key->text, listed.text) == 0)
        *rights |= granted;
    return granted ? OK
                   : fail(err, ERR_INVALID, "the key needs rights after it: send, work, subscribe or edit");
}

status curve_read_rights(const char *path, const curve_key *key, unsigned *rights, error *err)
{
    buffer contents = {0};
    char *rest = NULL;
    *rights = 0;
    status st = read_text(path, &contents, &rest, err);
    const char *line_end = st == OK && !strchr(rest, '\n') ? "\r" : "\n";
    for (unsigned number = 1; st == OK && rest; number++)
        if ((st = take_line(strsep(&rest, line_end), key, rights, err)) != OK)
            error_place(err, "%s:%u", path, number);
    if (st != OK)
        *rights = 0;
    buffer_free(&contents);
    return st;
}
