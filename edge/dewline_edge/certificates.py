"""Why a server's certificate was refused, and what to do about it, in the same words for every service."""

import ssl

# OpenSSL's X509_V_ERR_* codes.
_DATES = (9, 10)
_NAMES = (62, 64)
# The checks of VERIFY_X509_STRICT, which Python turns on from 3.13.
_STRICT = range(80, 95)


def refusal_in(error: BaseException | None) -> ssl.SSLCertVerificationError | None:
    """The refusal behind a library's own error, if there is one."""
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error if isinstance(error, ssl.SSLCertVerificationError) else None


def explain(error: ssl.SSLCertVerificationError) -> str:
    """Follows the server's name, and has no full stop at its end."""
    if error.verify_code in _STRICT:
        fix = (
            "Python 3.13 and later refuse a certificate or an authority that lacks the standard extensions, "
            "even one in ca_file. Make both again: the authority with a critical basicConstraints and a keyUsage, "
            "and the server's with a subjectAltName and an authorityKeyIdentifier"
        )
    elif error.verify_code in _DATES:
        fix = "Check this computer's clock, and then the certificate's dates"
    elif error.verify_code in _NAMES:
        fix = "Use a host name that is in its subjectAltName"
    else:
        fix = "For a private authority, set ca_file"
    return f"has a certificate that cannot be trusted ({error.verify_message.rstrip('.')}). {fix}"
