/* SPDX-License-Identifier: MIT */
/*
 * Stacks with known answers: a leaf, under an inlined function, called back by libstdc++. Three
 * quarters of the work come through std::ostream, and the rest through std::thread.
 *
 *	stacks INSTRUCTIONS
 */
#include <cstdlib>
#include <ostream>
#include <thread>

/* GCC would otherwise clone these functions under other names. */
#if __has_attribute(noipa)
#define APART __attribute__((noipa))
#else
#define APART __attribute__((noinline))
#endif

namespace shop
{

volatile unsigned long sink;

/* It calls nothing, so on Arm it stores no frame record. About 4 instructions a round. */
APART void leaf(unsigned long rounds)
{
	for (unsigned long i = 0; i < rounds; i++)
		sink = i;
}

/* The store after each call keeps that from becoming a jump. */
__attribute__((always_inline)) inline void folded_in(unsigned long rounds)
{
	leaf(rounds);
	sink = 1;
}

class Buffer : public std::streambuf
{
      public:
	explicit Buffer(unsigned long rounds) : rounds_(rounds)
	{
	}

      protected:
	APART int_type overflow(int_type c) override
	{
		folded_in(rounds_);
		return c;
	}

      private:
	unsigned long rounds_;
};

template <typename Text> APART void print(Text text, unsigned long rounds)
{
	Buffer buffer(rounds);
	std::ostream stream(&buffer);

	stream.write(text, 3);
}

APART void in_thread(unsigned long rounds)
{
	leaf(rounds);
	sink = 2;
}

} // namespace shop

int main(int argc, char **argv)
{
	unsigned long quarter = argc > 1 ? std::strtoul(argv[1], nullptr, 10) / 16 : 0;

	shop::print("abc", quarter);
	std::thread(shop::in_thread, quarter).join();
	return 0;
}
