"""Sums, products and integrals against closed forms, or against other sums that they equal."""

import pytest

FAR = [
    "Sum(1/(1+k**2/n), (k,1,oo)) = (pi*sqrt(n)*coth(pi*sqrt(n))-1)/2",
    "Sum(exp(-k**2/n), (k,-oo,oo)) = sqrt(pi*n)*Sum(exp(-pi**2*n*k**2), (k,-oo,oo))",
    "Sum(k**(-1.01), (k,n,oo)) = zeta(1.01,n)",
    "Sum(1/k-1/(k+n), (k,1,oo)) = harmonic(n)",
    "Sum(n/(k*(k+n)), (k,1,oo)) = harmonic(n)",
    "Sum(1/k-log(1+1/k), (k,1,n)) = harmonic(n)-log(n+1)",
    "Sum(binomial(n,k)*n**(-k)*(1-1/n)**(n-k)*k**2, (k,0,n)) = 2-1/n",
    "Sum(Abs(k-n), (k,0,3*n)) = n*(n+1)/2+n*(2*n+1)",
    "Sum(Min(k,n)/k**3, (k,1,oo)) = harmonic(n,2)+n*zeta(3,n+1)",
    "Sum(Min(1/n**2,k**(-2)), (k,1,oo)) = 1/n+zeta(2,n+1)",
    "Sum(sign(k-n-1/2)/k, (k,1,3*n)) = harmonic(3*n)-2*harmonic(n)",
    "Sum((-1)**k/(k+n), (k,0,oo)) = Integral(exp(-n*t)/(1+exp(-t)), (t,0,oo))",
    "Sum(sin(k/n)/k, (k,1,oo)) = (pi-1/n)/2",
    "Sum(sin(k/n)**2/k**2, (k,1,oo)) = (pi-1/n)/(2*n)",
    "Sum(sin(pi*k/n), (k,1,n)) = cot(pi/(2*n))",
    "Sum(1/sin(pi*k/n)**2, (k,1,n-1)) = (n**2-1)/3",
    "Sum(1/k, (k,1,sqrt(n))) = harmonic(floor(sqrt(n)))",
    "Sum(2**k, (k,0,floor(log(n)))) = 2**(floor(log(n))+1)-1",
    "Sum(Sum(1/j, (j,1,k)), (k,1,n)) = (n+1)*harmonic(n)-n",
    "Sum(Sum(1/(j+k)**3, (j,1,oo)), (k,1,n)) = Sum(zeta(3,k+1), (k,1,n))",
    "Sum(Product(1-1/(2*sqrt(j)), (j,k+1,n))/(2*sqrt(k)), (k,1,n)) = 1-Product(1-1/(2*sqrt(j)), (j,1,n))",
    "Sum(Product(1-3*j**(-2/3), (j,k+1,n))*3*k**(-2/3), (k,1,n)) = 1-Product(1-3*j**(-2/3), (j,1,n))",
    "Sum(exp(-Sum(1/sqrt(j), (j,1,k))), (k,1,n)) = Sum(exp(-harmonic(k,1/2)), (k,1,n))",
    "Product(k/(k+1), (k,1,n)) = 1/(n+1)",
    "Integral(1/(t*log(t)**2), (t,n,oo)) = 1/log(n)",
    "Integral(1+n*exp(-n**2*(t-1/3)**2), (t,-1,2)) = 3+sqrt(pi)*(erf(4*n/3)+erf(5*n/3))/2",
    "Integral(Min(1,n/t**2), (t,0,oo)) = 2*sqrt(n)",
    "Integral(1-(1-exp(-t))**n, (t,0,oo)) = harmonic(n)",
    "Integral(1-(1-t**(-3))**n, (t,1,oo)) = n*beta(n,2/3)-1",
    "Integral(1-erf(t)**n, (t,0,oo)) = Integral(t*n*erf(t)**(n-1)*2*exp(-t**2)/sqrt(pi), (t,0,oo))",
    "Integral(t/(exp(t/n)-1), (t,0,oo)) = n**2*pi**2/6",
    "Integral(1/sqrt(1-(1-1/n)*sin(t)**2), (t,0,pi/2)) = elliptic_k(1-1/n)",
    "Integral(sinc(t)**2, (t,0,n)) = Si(2*n)-sin(n)**2/n",
    "Integral(besselj(0,n*t)*exp(-t), (t,0,oo)) = 1/sqrt(1+n**2)",
    "Integral(besselj(1,t), (t,0,n)) = 1-besselj(0,n)",
    "Abs(Integral(exp(I*n*t**2), (t,0,oo))) = sqrt(pi/n)/2",
    "Integral(sin(t)*sin(n*t)/t**2, (t,0,oo)) = pi/2",
    "Integral(sin(log(t))/t, (t,1,n)) = 1-cos(log(n))",
    "Integral(besselk(0,t/n), (t,0,oo)) = pi*n/2",
]
LARGE = [
    "Sum(exp(-(k-n)**2/3), (k,0,oo)) = Sum(exp(-k**2/3), (k,-n,oo))",
    "Sum(exp(-(k-n/3)**2/n), (k,-oo,oo)) = sqrt(pi*n)*(1+2*exp(-pi**2*n)*cos(2*pi*n/3))",
    "Sum(k**(-1-1/n), (k,1,oo)) = zeta(1+1/n)",
    "Sum(1/k-log(1+1/k), (k,n,oo)) = log(n)-digamma(n)",
    "Sum(binomial(n,k)*3**(-k)*(2/3)**(n-k)*k, (k,0,n)) = n/3",
    "Sum(binomial(n,k)**2, (k,0,n)) = binomial(2*n,n)",
    "Sum(exp(-n)*n**k/factorial(k), (k,0,n-1)) = uppergamma(n,n)/gamma(n)",
    "Sum(exp(-n)*n**k/factorial(k)+1/(k+1)**2, (k,0,oo)) = 1+pi**2/6",
    "Sum(1/(k-n-1/2)**2, (k,1,oo)) = pi**2-zeta(2,n+1/2)",
    "Sum(sin(k*(2*pi+1/n))/k, (k,1,oo)) = (pi-1/n)/2",
    "Sum(sin(k/7), (k,1,n)) = sin(n/14)*sin((n+1)/14)/sin(1/14)",
    "Sum(sin(k/9), (k,1,n)) = sin(n/18)*sin((n+1)/18)/sin(1/18)",
    "Sum(Product(1-5/j, (j,k+1,n))*5/k, (k,1,n)) = 1",
    "Product(1+n/k**2, (k,1,oo)) = sinh(pi*sqrt(n))/(pi*sqrt(n))",
    "Product(1-k/n, (k,1,n-1)) = factorial(n)/n**n",
    "Product(1-1/(4*k**2), (k,n,oo)) = gamma(n)**2/(gamma(n-1/2)*gamma(n+1/2))",
    "Integral(exp(-n*t)*sqrt(t*(4-t))/t, (t,0,4)) = 2*pi*exp(-2*n)*(besseli(0,2*n)+besseli(1,2*n))",
    "Integral(t**(-1+1/n), (t,0,1)) = n",
    "Integral(1+n*exp(-n**2*(t**2-2)**2)*t, (t,0,2)) = 2+sqrt(pi)*erf(2*n)/2",
    "Integral(1+n*exp(-n**2*(t**2-2)**2)*t/1000, (t,0,2)) = 2+sqrt(pi)*erf(2*n)/2000",
    "Integral(exp(n*(cos(t)-1)), (t,-pi,7*pi)) = 8*pi*exp(-n)*besseli(0,n)",
    "Integral(1/(1+1/n-cos(t)), (t,1,1+2*pi)) = 2*pi*n/sqrt(2*n+1)",
    "Integral(sin(t)/t, (t,n,oo)) = pi/2-Si(n)",
    "Integral(cos(n*t**2), (t,0,1)) = sqrt(pi/(2*n))*fresnelc(sqrt(2*n/pi))",
    "Integral(cos(n*sin(t)), (t,0,pi)) = pi*besselj(0,n)",
    "Integral(cos(n*sin(t)), (t,1,1+pi)) = pi*besselj(0,n)",
    "Integral(cos(t**3/3-n*t), (t,0,oo)) = pi*airyai(-n)",
    "Integral(bessely(1,t), (t,1,n)) = bessely(0,1)-bessely(0,n)",
    "besselj(n,n/2)*bessely(n+1,n/2)-besselj(n+1,n/2)*bessely(n,n/2) = -4/(pi*n)",
    "besseli(n,n)*besselk(n+1,n)+besseli(n+1,n)*besselk(n,n) = 1/n",
    "uppergamma(n,n)+lowergamma(n,n) = gamma(n)",
    "Integral(E1(t), (t,n,oo)) = expint(2,n)",
]
MODERATE = [
    "Sum(Sum(log(j), (j,1,k)), (k,1,n)) = Sum((n+1-j)*log(j), (j,1,n))",
    "Sum(Product(1-1/(j*log(j+2)), (j,k+1,n))/(k*log(k+2)), (k,1,n)) = 1-Product(1-1/(j*log(j+2)), (j,1,n))",
    "Integral(cos(t)**(2*n), (t,0,10*pi)) = 10*beta(n+1/2,1/2)",
    "Integral(cos(n*t)*sqrt(1-t**2), (t,-1,1)) = pi*besselj(1,n)/n",
    "besselj(n-1,n)+besselj(n+1,n) = 2*besselj(n,n)",
]
CONSTANT = [
    "Sum(cos(k)/k**2, (k,1,oo)) = pi**2/6-pi/2+1/4",
    "Sum((-1/2)**k*k, (k,1,oo)) = -2/9",
    "Sum(floor(k/2)/2**k, (k,0,oo)) = 2/3",
    "Sum(Sum(1/j**2, (j,k,oo))/k, (k,1,oo)) = 2*zeta(3)",
    "Integral(sqrt(((1+sqrt(1/3))**2-t)*(t-(1-sqrt(1/3))**2))/t, (t, (1-sqrt(1/3))**2, (1+sqrt(1/3))**2)) = 2*pi/3",
    "Integral(1/sqrt((2-t**2)), (t,-sqrt(2),sqrt(2))) = pi",
    "Integral((t-1)/log(t), (t,0,1)) = log(2)",
    "Integral(1/sqrt(Abs(t-1/3)), (t,0,1)) = 2*sqrt(1/3)+2*sqrt(2/3)",
    "Integral(Abs(sin(t)), (t,0,20*pi)) = 40",
    "Integral((t-sin(t))/t**3, (t,0,oo)) = pi/4",
    "Integral(besselj(1/3,t)**2/t, (t,0,oo)) = 3/2",
    "Integral(sin(1/t), (t,0,1)) = sin(1)-Ci(1)",
    "Integral(airyai(t), (t,0,oo)) = 1/3",
    "Sum(zeta(k)-1, (k,2,oo)) = 1",
]
SIZES = [
    (FAR, [37, 2001, 10**9, 10**100, "far"]),
    (LARGE, [37, 2001, 10**9, 10**100]),
    (MODERATE, [37, 2001]),
    (CONSTANT, [1]),
]


@pytest.mark.parametrize(("identity", "sizes"), [(text, sizes) for texts, sizes in SIZES for text in texts])
def test_both_sides_agree(value, identity, sizes):
    left, right = identity.split(" = ")
    for n in sizes:
        ours, theirs = value(left, n), value(right, n, bits=50)
        assert ours.overlaps(theirs), n
        assert ours.rel_accuracy_bits() >= 32
